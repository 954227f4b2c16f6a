in_gimp = find_program('run-in-gimp')

# Each group of files shares one GIMP. A name that ends in -without-operation has no GEGL module.
gimp_test_groups = {
  'procedures': [
    'arguments',
    'batch',
    'editable_filter',
    'errors',
    'export_material',
    'formats',
    'layers',
    'manual',
    'operation',
    'presets',
    'tools',
    'user_reports',
  ],
  'procedures-without-operation': ['formats', 'tools'],
  'stress': ['stress'],
  'stress-without-operation': ['streaming'],
}

foreach group, names : gimp_test_groups
  test_files = []
  foreach name : names
    test_files += files('test_' + name + '.py')
  endforeach
  environment = {'NFH_WITHOUT_OPERATION': group.endswith('-without-operation') ? '1' : ''}
  if group.startswith('stress')
    # Meson otherwise has malloc() fill every allocation, which here is gigabytes.
    environment += {'MALLOC_PERTURB_': '0'}
  else
    # GEGL allocates tiles in blocks of a hundredth of this size, and frees them after each test.
    environment += {'NFH_GIMPRC': '(tile-cache-size 128M)'}
  endif
  test(
    group,
    in_gimp,
    args: [meson.project_build_root(), test_files],
    env: environment,
    depends: [plug_in, plug_in_codec_modules, dialogs, operation],
    suite: 'gimp',
    protocol: 'tap',
    priority: 5,
    timeout: 900,
  )
endforeach
