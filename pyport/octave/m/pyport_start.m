function result = pyport_start()
  % Put the jobs and the stubs on the path, in place of the stubs that oct2py brings.
  crash_dumps_octave_core(false);
  warning('off', 'all');
  rmpath(fileparts(which('_make_figures')));
  addpath(pwd(), [pwd(), '/stubs']);
  result = {version()};
end
