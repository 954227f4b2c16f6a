shared_module('bench-copy', 'copy-operation.c', dependencies: gegl, name_prefix: '')
executable('bench-preview', 'preview.c', dependencies: hosts_shared)
executable('bench-core', 'core.c', dependencies: hosts_shared)
