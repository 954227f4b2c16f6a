core_tests += {
  'tools-adjust': files('adjust.c'),
  'tools-combine': files('combine.c'),
  'tools-data-channels': files('data-channels.c'),
  'tools-detection': files('detection.c'),
  'tools-normal-from-photos': files('normal-from-photos.c', 'photo-renderer.c', 'ray-tracer.c'),
  'tools-occlusion': files('occlusion.c', 'ray-tracer.c'),
  'tools-transparency': files('transparency.c'),
}
if fftw.found()
  core_tests += {'tools-height-from-normal': files('height-from-normal.c')}
endif
