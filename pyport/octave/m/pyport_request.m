function answer = pyport_request(code, n)
  % Do one job in a private folder, silently, and echo the token with its result.
  % The request is as `pack` in packing.py makes it.
  % Octave then stays in that folder: each `cd` takes longer than most jobs do.
  persistent home = pwd() entered = {'', ''};
  mlock();
  [token, job, folder, args] = eval(code){:};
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
  answer = pyport_pack({token, result});
end
