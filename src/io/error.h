/* The GError domain of every layer that uses GLib. Messages are translated, for the user. */
#pragma once

#include "base/status.h"
#include "settings/settings.h"

#include <glib.h>

#define NFH_ERROR nfh_error_quark()
GQuark nfh_error_quark();

typedef enum {
  NFH_ERROR_CANCELLED,
  NFH_ERROR_OUT_OF_MEMORY,
  NFH_ERROR_INVALID_ARGUMENT,   /* a value is out of range, or not one of the choices */
  NFH_ERROR_INVALID_SOURCE,     /* the pixels are not the kind of map that the tool reads */
  NFH_ERROR_LIMIT_EXCEEDED,     /* a size is above a documented limit */
  NFH_ERROR_UNSUPPORTED_FORMAT, /* a file format, or a variant of one, has no codec */
  NFH_ERROR_CORRUPT_FILE,
  NFH_ERROR_NOT_FOUND,
  NFH_ERROR_EXISTS,          /* an output would replace something that must be kept */
  NFH_ERROR_WRITE_FAILED,    /* a codec could not write its output */
  NFH_ERROR_NOT_EDITABLE,    /* a drawable is locked, or cannot take the requested output */
  NFH_ERROR_IMAGE_CHANGED,   /* the image changed between the computation and the commit */
  NFH_ERROR_PDB_CALL_FAILED, /* GIMP rejected a call; the message is GIMP's */
} NfhErrorCode;

/* Sets `error` and returns FALSE. */
gboolean nfh_set_error(GError **error, NfhErrorCode code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Returns whether `status` is NFH_OK, and otherwise sets `error`. */
gboolean nfh_check_status(NfhStatus status, GError **error);

/* Names the first invalid setting, its value and its range, which NFH_INVALID_SETTING does not. */
gboolean nfh_check_settings(const NfhSettings *settings, GError **error);
