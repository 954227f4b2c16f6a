core_sources += files(
  'dct-dht.c',
  'divergence.c',
  'hole-fill.c',
  'poisson.c',
)
kernel_sources += files(
  'deringing.kernel.c',
)
