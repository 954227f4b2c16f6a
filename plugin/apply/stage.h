/* Rendering a tool's output into the only layer of a scratch image. */
#pragma once

#include "apply/request.h"

typedef enum : uint8_t {
  /* GIMP runs the private operation, and no pixel is transferred. It has no progress or Cancel. */
  NFH_BACKEND_OPERATION,
  /* The pixels stream through the plug-in in bands. */
  NFH_BACKEND_STREAMING,
} NfhBackend;

typedef struct {
  const NfhTool *tool;
  NfhSettings settings;
  GimpDrawable *source;
  NfhReadMode read_mode;
  GimpDrawable *detail; /* or nullptr */
  GimpDrawable **shots; /* terminated by nullptr; or nullptr */
  NfhRect area;         /* of the source; the layer has this size */
  GimpImageBaseType type;
  GimpPrecision precision;
  gboolean has_alpha;
  double progress_start, progress_end;
} NfhStage;

NfhBackend nfh_select_backend(const NfhStage *stage, gboolean is_interactive);

/* Returns nullptr on failure. `analysis` may be nullptr. */
GimpLayer *nfh_stage_render(const NfhStage *stage, NfhBackend backend, NfhAnalysis *analysis,
                            GError **error);

/* Of the stored pixels. TRUE if they cannot be read. */
gboolean nfh_has_transparent_pixels(GimpLayer *layer);
