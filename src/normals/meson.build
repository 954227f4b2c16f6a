core_sources += files(
  'decode.c',
  'detect-encoding.c',
  'detect-gradients.c',
  'gradient-field.c',
  'resample.c',
  'tile-sampler.c',
  'write-normals.c',
  'write-planes.c',
)
kernel_sources += files(
  'decode.kernel.c',
  'gradient.kernel.c',
  'write-planes.kernel.c',
)
subdir('photometric')
