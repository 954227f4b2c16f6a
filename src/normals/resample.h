/* Scales and repeats normals, with a cubic filter that widens to prevent aliasing. */
#pragma once

#include "normals/decode.h"

/* A source of valid normals, of which only x, y and z are used. */
typedef struct NfhNormalsField NfhNormalsField;
struct NfhNormalsField {
  /* Fills `destination`, which lies within the field. Returns false if an allocation fails. */
  bool (*fill)(const NfhNormalsField *field, NfhNormalPlanes *destination);
  int width, height;
};

/* The field, repeated `repeat` times on each axis and scaled to `width` by `height`. */
typedef struct {
  const NfhNormalsField *field;
  int width, height, repeat;
  bool wrap_x, wrap_y; /* both true if `repeat` is above 1 */
  NfhIsa isa;
} NfhResampling;

/* Fills `destination`, which lies within the scaled image. Returns false if an allocation fails. */
bool nfh_resample(const NfhResampling *resampling, NfhNormalPlanes *destination);

double nfh_evaluate_catmull_rom(double distance);

/* Copies x, y and z of the pixels that `destination` covers. */
void nfh_normals_copy(const NfhNormalPlanes *source, NfhNormalPlanes *destination);
