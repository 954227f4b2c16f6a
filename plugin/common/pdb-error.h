/* Failures of libgimp calls as GErrors. */
#pragma once

#include "io/error.h"

#include <libgimp/gimp.h>

/* Returns `succeeded`. If that is FALSE, sets `error` to GIMP's message. */
static inline gboolean nfh_check_pdb_result(gboolean succeeded, GError **error)
{
  if (!succeeded)
    nfh_set_error(error, NFH_ERROR_PDB_CALL_FAILED, "%s", gimp_pdb_get_last_error(gimp_get_pdb()));
  return succeeded != FALSE;
}

/* The same for the libgimp calls that return void. */
static inline gboolean nfh_check_last_pdb_status(GError **error)
{
  return nfh_check_pdb_result(gimp_pdb_get_last_status(gimp_get_pdb()) == GIMP_PDB_SUCCESS, error);
}
