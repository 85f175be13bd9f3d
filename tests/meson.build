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
executable('simulate', 'sim/simulate.c', dependencies: simulator)
