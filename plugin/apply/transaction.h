/* A request runs in two phases. The slow one, which may fail or be cancelled, prepares the results
 * in scratch images. The quick one commits them to the user's image. */
#pragma once

#include "apply/request.h"

typedef struct {
  GimpDrawable *drawable;
  NfhOutput output;
  NfhSettings settings; /* for a filter, with `edges` resolved */
  NfhRect area;         /* the part of the source that `staged` covers */
  GimpLayer *staged;    /* nullptr for a filter */
  GimpLayer *result;    /* set by the commit */
} NfhDrawableEdit;

/* The values that a layer must hold after the image's conversion or the removal of its filters. */
typedef struct {
  GimpDrawable *drawable;
  GimpLayer *staged;
} NfhLayerBackup;

typedef struct {
  const NfhRequest *request;
  gboolean has_selection; /* and it applies to the output */
  /* Of the results, and so of the image after the commit, unless they go to new images. */
  GimpImageBaseType type;
  GimpPrecision precision;
  gboolean converts_image;
  gboolean relabels_image; /* it becomes non-linear, and every layer keeps its raw values */
  char *image_state;       /* what the preparation depended on */
  NfhDrawableEdit *edits;
  int edit_count;
  GArray *backups;      /* of NfhLayerBackup */
  NfhAnalysis analysis; /* of the first edit */
} NfhTransaction;

/* Leaves the image untouched. Clear the transaction even if this fails. */
gboolean nfh_transaction_prepare(NfhTransaction *transaction, const NfhRequest *request,
                                 GError **error);

/* Fails if the image has changed since the preparation began. */
gboolean nfh_transaction_revalidate(const NfhTransaction *transaction, GError **error);

/* One undo step. */
gboolean nfh_transaction_commit(NfhTransaction *transaction, GError **error);

void nfh_transaction_clear(NfhTransaction *transaction);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NfhTransaction, nfh_transaction_clear)

/* Whether the commit replaces all of the drawable's pixels. */
static inline gboolean nfh_edit_replaces_all(const NfhTransaction *transaction,
                                             const NfhDrawableEdit *edit)
{
  return edit->output == NFH_OUTPUT_REPLACE && !transaction->has_selection;
}

/* The steps of the commit. */

/* Converts the image, restores the backups, and applies each edit that replaces a whole layer or is
 * a filter. Nothing is selected. */
gboolean nfh_commit_whole_layers(NfhTransaction *transaction, GError **error);
gboolean nfh_commit_replacement(const NfhDrawableEdit *edit, GError **error);
gboolean nfh_commit_new_layer(const NfhTransaction *transaction, NfhDrawableEdit *edit,
                              GError **error);
gboolean nfh_commit_new_image(const NfhTransaction *transaction, NfhDrawableEdit *edit,
                              GError **error);
