# Each group of files shares one GIMP. The groups take about equally long, so they can run at once.
dialog_test_groups = {
  'main': ['dialog', 'directory', 'editing', 'other_dialogs', 'viewer', 'viewer_panel'],
  'gimp': ['commit', 'export', 'export_as', 'imported_files', 'menus'],
  'german': ['german'],
}

foreach group, names : dialog_test_groups
  test_files = []
  foreach name : names
    test_files += files('test_' + name + '.py')
  endforeach
  test(
    'dialog-' + group,
    find_program('run-under-xvfb'),
    args: [meson.project_build_root(), test_files],
    env: {'NFH_LOCALE': group == 'german' ? 'de_DE.UTF-8' : 'C.UTF-8'},
    depends: [plug_in, plug_in_codec_modules, dialogs, operation],
    suite: 'dialog',
    protocol: 'tap',
    priority: 10,
    timeout: 900,
  )
endforeach
