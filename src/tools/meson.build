core_sources += files(
  'adjust.c',
  'combine.c',
  'copy.c',
  'normal-from-height.c',
  'normal-from-photos.c',
  'normal-map-input.c',
  'occlusion-from-height.c',
  'occlusion.c',
  'processed-heights.c',
  'roughness.c',
  'transparency.c',
)
if fftw.found()
  core_sources += files('height-from-normal.c')
  core_libraries += declare_dependency(compile_args: '-DNFH_HAS_FFT')
endif
