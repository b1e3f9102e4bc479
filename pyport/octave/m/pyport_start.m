function result = pyport_start()
  % Make Octave ready: when it is new, and again after each use, to undo what users' code changed.
  persistent clean_path
  mlock();
  warning('off', 'all'); % which also forgets the warnings that were made errors
  if isempty(clean_path)
    % The jobs and the stubs, in place of the stubs that oct2py brings.
    rmpath(fileparts(which('_make_figures')));
    addpath(pwd(), [pwd(), '/stubs']);
    clean_path = path();
  elseif ~strcmp(path(), clean_path)
    path(clean_path);
  end
  crash_dumps_octave_core(false);
  debug_on_error(false);
  evalin('base', 'clear -variables');
  fclose('all');
  format();
  lasterr('');
  lastwarn('');
  for generator = {'rand', 'randn', 'rande', 'randg', 'randp'}
    feval(generator{1}, 'state', 'reset');
  end
  result = {OCTAVE_VERSION()};
end
