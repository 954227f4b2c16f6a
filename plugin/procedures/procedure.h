/* The plug-in's procedures, and what they share. */
#pragma once

#include "common/command.h"
#include "common/material-config.h"

#define NFH_CONVERT_FILES_NAME "plug-in-normal-from-height-files"
#define NFH_VIEW_PROCEDURE_NAME "plug-in-view-normal-map"
#define NFH_EXPORT_EXR_NAME "file-normal-map-exr-export"
#define NFH_EXPORT_AGAIN_NAME NFH_EXPORT_MATERIAL_NAME "-again"

/* The procedure of a command that applies a tool to drawables. */
GimpProcedure *nfh_procedure_new(GimpPlugIn *plug_in, const NfhCommand *command);

GimpProcedure *nfh_convert_files_procedure_new(GimpPlugIn *plug_in);
GimpProcedure *nfh_view_procedure_new(GimpPlugIn *plug_in);
GimpProcedure *nfh_export_exr_procedure_new(GimpPlugIn *plug_in);
GimpProcedure *nfh_export_material_procedure_new(GimpPlugIn *plug_in);
GimpProcedure *nfh_export_again_procedure_new(GimpPlugIn *plug_in);

/* Sets the menu entry and the documentation of a procedure, translated. */
void nfh_procedure_describe(GimpProcedure *procedure, const NfhCommand *command);

/* A described image procedure that is sensitive with one drawable, and as `sensitivity` adds. `run`
 * receives `command` as its data. */
GimpProcedure *nfh_image_procedure_new(GimpPlugIn *plug_in, const NfhCommand *command,
                                       GimpRunImageFunc run,
                                       GimpProcedureSensitivityMask sensitivity);

/* Call this first in every run. */
void nfh_procedure_begin(GimpProcedure *procedure, GimpRunMode run_mode);

/* Uses GIMP's thread count and its progress bar. */
NfhRunOptions nfh_procedure_make_run_options();
