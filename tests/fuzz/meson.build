# scripts/fuzz links this with libFuzzer. Other builds only compile it.
build_target(
  'fuzz',
  'fuzz.c',
  target_type: get_option('fuzz') ? 'executable' : 'static_library',
  link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
  link_with: cli,
  dependencies: [test_support, export],
)
