function answer = pyport_request(token, job, folder, args)
  % Do one job in a private folder, silently, and echo the token with its result.
  % Octave then stays in that folder: each `cd` takes longer than most jobs do.
  persistent home = pwd() entered = {'', ''};
  mlock();
  if ~all(strcmp(entered, {folder, pwd()}))
    builtin('cd', [home, '/', folder]);
    clear('-functions'); % or Octave may run the last folder's function of the same name
    entered = {folder, pwd()};
  end
  clear('-global');
  evalc('result = feval(job, args{:});');
  if ~isempty(glob({'get.m', 'length.m', 'load.m', 'save.m', 'warning.m'})) % oct2py calls these
    builtin('cd', home);
  end
  answer = {token, result};
end
