if get_option('fuzzers')
  foreach target : ['attributes', 'identify', 'options', 'record']
    executable(
      'fuzz-' + target,
      'fuzz/fuzz.c',
      option_sources,
      c_args: '-DTARGET=' + target,
      link_args: '-fsanitize=fuzzer',
      dependencies: library,
    )
  endforeach
endif

cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

simulator = declare_dependency(
  link_with: static_library(
    'simulator',
    'lab/modeldisk/model.c',
    'sim/simulator.c',
    'sim/surface.c',
    dependencies: library,
  ),
  include_directories: 'sim',
  dependencies: library,
)

foreach name : ['advice', 'base', 'io', 'search', 'series', 'topology']
  unit = executable('test_' + name, 'unit/test_@0@.c'.format(name), dependencies: [simulator, cmocka])
  test(name, unit, timeout: 300)
endforeach

executable('simulate', 'sim/simulate.c', dependencies: simulator)
executable('schema', 'tools/schema.c', dependencies: library)
shared_module(
  'replay',
  'tools/replay.c',
  dependencies: cc.find_library('dl'),
  override_options: ['b_sanitize=none', 'b_coverage=false'],
)
