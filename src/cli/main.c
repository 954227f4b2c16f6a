/* nfh: the tools and exporters as a command-line program, and its generated documentation. */
#include "cli/arguments.h"
#include "cli/terminal.h"
#include "io/error.h"

#include <glib/gi18n-lib.h>

static char *format_overview()
{
  GString *text = g_string_new(nullptr);
  g_string_append_printf(text, "%s\n  nfh COMMAND [OPTION...] PATH...\n\n%s\n", _("Usage:"),
                         _("Commands:"));
  for (const NfhSubcommand *command = nfh_subcommands; command->name; command++)
    g_string_append_printf(text, "  %-10s %-23s %s\n", command->name, command->operands,
                           _(command->summary));
  g_string_append_printf(text, "\n%s\n%s%s\n%s", _("Examples:"), nfh_subcommands[0].examples,
                         nfh_subcommands[1].examples,
                         _("`nfh COMMAND --help` lists a command's options, and `nfh --version` "
                           "prints the version."));
  return g_string_free(text, FALSE);
}

/* Appends `request` as it is, then `text` escaped for troff, and a newline. */
static void append_line(GString *page, const char *request, const char *text)
{
  g_autoptr(GString) escaped = g_string_new(text);
  g_string_replace(escaped, "\\", "\\e", 0);
  g_string_replace(escaped, "-", "\\-", 0);
  g_string_replace(escaped, "|", "|\\:", 0);
  g_string_append_printf(page, "%s%s\n", request, escaped->str);
}

static void append_subcommand(GString *page, const NfhSubcommand *command)
{
  g_string_append_printf(page, ".SS nfh %s %s\n%s.\n", command->name, command->operands,
                         command->summary);
  append_line(page, ".PP\n.EX\n", command->examples);
  g_string_append(g_string_truncate(page, page->len - 1), ".EE\n");

  g_autoptr(GArray) entries = nfh_subcommand_list_options(command);
  for (const GOptionEntry *entry = (GOptionEntry *)entries->data; entry->long_name; entry++) {
    if (!entry->description)
      continue;
    g_autofree char *option = g_strjoin(" ", entry->long_name, entry->arg_description, nullptr);
    append_line(page, ".TP\n.B \\-\\-", option);
    append_line(page, "\\&", entry->description);
  }
}

static char *format_man_page()
{
  GString *page = g_string_new(
      ".TH NFH 1 \"\" \"Normal From Height " NFH_VERSION "\"\n"
      ".SH NAME\nnfh \\- make normal maps and materials from height maps and photos\n"
      ".SH SYNOPSIS\n.B nfh\n.I COMMAND\n.RI [ OPTION ...]\n.IR PATH ...\n"
      ".SH DESCRIPTION\n"
      "Reads PNG, JPEG, TIFF, EXR, TGA, BMP, PGM, HDR, DDS, R16, RAW and HGT files as raw values, "
      "and writes PNG, TGA, TIFF, EXR and DDS with no gamma or color profile. "
      "The extension of an output file selects its format.\n.PP\n"
      "Without \\fB\\-\\-overwrite\\fR, a file is replaced only if \\fBnfh\\fR wrote it as the "
      "same "
      "kind of map, and a directory conversion keeps every existing output.\n.PP\n"
      "Choices match in any letter case. A flag also takes a value, as in "
      "\\fB\\-\\-deband=false\\fR.\n"
      ".SH COMMANDS\n");
  for (const NfhSubcommand *command = nfh_subcommands; command->name; command++)
    append_subcommand(page, command);
  g_string_append(page, ".SH EXIT STATUS\n0 on success, 1 if any file failed, 2 for a usage error, "
                        "and 130 after an interrupt.\n"
                        ".SH ENVIRONMENT\n.TP\n.B GIMP3_DIRECTORY\n"
                        "The GIMP profile in which to find the user's presets.");
  return g_string_free(page, FALSE);
}

static bool check_operands(const NfhArguments *arguments, GError **error)
{
  for (int i = 0; i < arguments->operand_count; i++) {
    const char *path = arguments->operands[i];
    g_autofree char *name = g_filename_display_name(path);
    const bool is_input = i < arguments->operand_count - 1;
    if (!*path || (is_input && !g_file_test(path, G_FILE_TEST_EXISTS)))
      return nfh_set_error(error, NFH_ERROR_NOT_FOUND, _("There is no file or directory \"%s\"."),
                           name);
  }
  return true;
}

static NfhExitStatus run_subcommand(const NfhSubcommand *subcommand, char **argv)
{
  g_autofree char *program_name = g_strconcat("nfh ", subcommand->name, nullptr);
  g_set_prgname(program_name);
  g_autoptr(GCancellable) cancellable = nfh_cancel_on_interrupt();
  g_autoptr(GError) error = nullptr;
  g_auto(NfhArguments) arguments = {};
  if (!nfh_arguments_parse(&arguments, subcommand, argv, &error)) {
    nfh_print_error(error->message);
    return NFH_EXIT_USAGE;
  }

  const NfhRunOptions run = {(int)arguments.thread_count, cancellable, nfh_draw_progress_bar,
                             nullptr};
  const NfhExitStatus status = check_operands(&arguments, &error)
                                   ? subcommand->run(&arguments, &run, &error)
                                   : NFH_EXIT_FAILURE;
  if (error)
    nfh_print_error(error->message);
  if (g_cancellable_is_cancelled(cancellable))
    return NFH_EXIT_INTERRUPTED;
  return g_error_matches(error, NFH_ERROR, NFH_ERROR_INVALID_ARGUMENT) ? NFH_EXIT_USAGE : status;
}

int main(int argc, char **argv)
{
  /* Every file is local, and loading GVfs would take longer than a small conversion. */
  g_setenv("GIO_USE_VFS", "local", TRUE);
  nfh_terminal_init();
#ifdef G_OS_WIN32
  g_auto(GStrv) arguments = g_win32_get_command_line();
#else
  g_auto(GStrv) arguments = g_strdupv(argv);
#endif
  const char *name = arguments[0] && arguments[1] ? arguments[1] : "";
  for (const NfhSubcommand *subcommand = nfh_subcommands; subcommand->name; subcommand++)
    if (g_str_equal(name, subcommand->name))
      return run_subcommand(subcommand, arguments + 1);

  g_set_prgname("nfh");
  g_autofree char *text = g_str_equal(name, "--version")    ? g_strdup("nfh " NFH_VERSION)
                          : g_str_equal(name, "--man-page") ? format_man_page()
                          : g_str_equal(name, "--help") || g_str_equal(name, "-h")
                              ? format_overview()
                              : nullptr;
  if (text) {
    g_print("%s\n", text);
    return NFH_EXIT_SUCCESS;
  }
  g_autofree char *overview = format_overview();
  g_autofree char *message = g_strdup_printf(_("There is no command \"%s\"."), name);
  if (*name)
    nfh_print_error(message);
  g_printerr("%s\n", overview);
  return NFH_EXIT_USAGE;
}
