foreach name : ['install', 'run']
  test(
    name,
    find_program(meson.current_source_dir() / name),
    env: {'NFH_BUILD': meson.project_build_root()},
    suite: 'shell',
    protocol: 'tap',
    priority: 1,
    timeout: 1800,
  )
endforeach

test(
  'windows-compile',
  find_program('../windows/check_compilation.py'),
  args: meson.project_build_root(),
  suite: 'shell',
  protocol: 'tap',
  timeout: 600,
)

# For tests/windows/run, which is not part of a suite.
executable('procedure-runner', '../windows/procedure-runner.c', dependencies: gimp)
