function answer = pyport_request(token, job, folder, args)
  % Do one job in a private folder, silently, and echo the token with its result.
  home = pwd();
  unwind_protect
    builtin('cd', folder);
    clear('-functions'); % or Octave may run the last folder's function of the same name
    clear('-global');
    evalc('result = feval(job, args{:});');
  unwind_protect_cleanup
    builtin('cd', home);
  end_unwind_protect
  answer = {token, result};
end
