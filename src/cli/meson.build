cli = static_library(
  'subcommands',
  files('arguments.c', 'commands.c', 'gimp-script.c', 'terminal.c'),
  dependencies: export,
)
nfh = executable(
  'nfh',
  'main.c',
  windows_manifest,
  c_args: '-DNFH_VERSION="@0@"'.format(meson.project_version()),
  link_with: cli,
  dependencies: export,
  install: true,
)
alias_target('cli', nfh, codec_modules)

if host_machine.system() != 'windows' and meson.can_run_host_binaries()
  custom_target(
    output: 'nfh.1',
    command: [nfh, '--man-page'],
    env: {'LC_ALL': 'C'},
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  install_data(
    'completion.bash',
    rename: 'nfh',
    install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  )
endif
