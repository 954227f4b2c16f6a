/* A Gaussian blur whose cost is nearly independent of its sigma. It is a normalized convolution:
 * invalid pixels have no weight, and are filled from the valid pixels within the radius. */
#pragma once

#include "raster/domain.h"
#include "raster/gaussian-taps.h"

/* `weights` is allocated only if the source has invalid pixels. */
typedef struct {
  NfhPlane values, weights;
  bool is_borrowed; /* `values` is a view of the source, to be neither changed nor freed */
} NfhWeightedPlane;

typedef struct {
  NfhPlaneSource field;
  const NfhPlaneSource *source;
  NfhIsa isa;
  NfhFirCascade horizontal, vertical;
  NfhWeightedPlane coarse_rows; /* of a wide blur: the result before vertical upsampling */
} NfhGaussian;

/* blur->field is defined on `area`. A wide blur reads the source here, in tiles, and stores only
 * coarse rows. `source` is padded with the borders of `domain`. Returns false if an allocation
 * fails; clear the blur in either case. */
[[nodiscard]] bool nfh_gaussian_init(NfhGaussian *blur, const NfhPlaneSource *source,
                                     const NfhImageDomain *domain, double sigma, NfhRect area);
void nfh_gaussian_clear(NfhGaussian *blur);
