core_tests += {
  'plan-allocation-failure': files('allocation-failure.c'),
  'plan-stress': files('stress.c'),
  'plan-threads': files('threads.c'),
}
wrapped_allocators = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=nfh_buffer_acquire'
