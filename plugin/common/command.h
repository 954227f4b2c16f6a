/* A tool of the core as a menu entry and a procedure. See procedures/commands.c. */
#pragma once

#include "plan/plan.h"

#include <libgimp/gimp.h>

#define NFH_TOOLS_MENU NFH_TEXT("Normal Map Tools")

typedef struct NfhRequest NfhRequest;

/* The texts are English, marked for translation. */
typedef struct {
  const char *name; /* of the procedure */
  const NfhTool *tool;
  const char *dialog; /* the name of its layout in ui/layouts */

  const char *title;
  const char *menu_label;
  const char *submenu;   /* of Filters > Map, or nullptr */
  const char *menu_path; /* replaces Filters > Map, or nullptr */
  const char *summary;
  const char *help;
  const char *layer_suffix; /* appended to the source's name, for a new layer or image */

  gboolean is_filter; /* `output` can be filter */
  /* The source is a height: it is read beneath our filter, and the procedure has `auto-strength`
   * and `sample-merged`. */
  gboolean reads_heights;
  gboolean reads_shots; /* the drawables are the shots of one job */
  gboolean has_presets;
  /* How many of the tool's settings precede `output`. The rest follow the added arguments. */
  int leading_setting_count;

  /* Optional. Adds arguments after `output`, and return values after the image and layer. */
  void (*add_arguments)(GimpProcedure *procedure);
  /* Optional. Restores the last values that GIMP cannot serialize. */
  void (*restore_last_values)(GimpProcedureConfig *config);
  /* Optional. Copies the added arguments into `request`. */
  void (*read_arguments)(NfhRequest *request, GimpProcedureConfig *config);
  /* Optional. Sets the added return values, the first of which is at `index`. */
  void (*set_return_values)(const NfhAnalysis *analysis, GimpValueArray *values, int index);
} NfhCommand;

extern const NfhCommand nfh_command_normal_from_height, nfh_command_adjust, nfh_command_combine,
    nfh_command_height_from_normal, nfh_command_occlusion, nfh_command_normal_from_photos;
