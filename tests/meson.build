# The tests are run by pytest (./dev test); test_units.py runs the C programs among them.

subdir('model')
subdir('io')
subdir('analysis')
subdir('fuzz')

if have_cupti and have_nvtx
  subdir('doubles')
endif
subdir('capture')
subdir('limits')
subdir('bench')

if have_app
  subdir('widgets')
endif
