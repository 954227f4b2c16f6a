/* The subcommands of nfh. */
#pragma once

#include "export/conversion.h"

typedef enum {
  NFH_EXIT_SUCCESS,
  NFH_EXIT_FAILURE,
  NFH_EXIT_USAGE,
  NFH_EXIT_NEEDS_GIMP, /* only with the hidden option --gimp-script */
  NFH_EXIT_INTERRUPTED = 130,
} NfhExitStatus;

/* Options that only some subcommands have. */
typedef enum : uint8_t {
  NFH_OPTIONS_COMMON = 0,
  NFH_OPTIONS_HEIGHT = 1 << 0,
  NFH_OPTIONS_DIRECTORY = 1 << 1,
  NFH_OPTIONS_MATERIAL = 1 << 2,
} NfhOptionGroups;

typedef struct NfhArguments NfhArguments;

/* The texts are marked for translation. */
typedef struct {
  const char *name;
  const char *operands; /* for the usage line */
  const char *summary;
  const char *examples; /* one command a line */
  const NfhTool *tool;
  NfhOptionGroups option_groups;
  int min_operand_count, max_operand_count;
  /* Prints its result. If it sets `error`, the caller prints that. */
  NfhExitStatus (*run)(const NfhArguments *arguments, const NfhRunOptions *run, GError **error);
} NfhSubcommand;

/* Terminated by a null name. */
extern const NfhSubcommand nfh_subcommands[];

/* nfh cannot read XCF, WebP and some other formats. If a conversion includes one, the hidden option
 * --gimp-script makes nfh write the equivalent Script-Fu call, which scripts/run passes to GIMP. */
bool nfh_write_gimp_script(const char *path, const NfhConversionOptions *options, GError **error);
