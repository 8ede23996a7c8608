executable('test-analysis', 'test-analysis.c', dependencies: [test_trace_dep, analysis_dep])
