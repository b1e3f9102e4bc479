function result = pyport_confined(origin, names, job, args)
  % Do a job that runs users' code, in the private copy of the folder `origin`: {answer, seconds}.
  % While the two variables are set, pyport_paths keeps that code's changes in private space.
  % The functions `names` are read afresh, since their files may have been replaced.
  clear('-functions', names{:});
  saved = path();
  started = cputime();
  setenv('PYPORT_ORIGIN', origin);
  setenv('PYPORT_COPY', strrep(pwd(), filesep(), '/'));
  unwind_protect
    answer = feval(['pyport_', job], args{:});
  unwind_protect_cleanup
    setenv('PYPORT_COPY', '');
    if ~strcmp(path(), saved)
      path(saved);
    end
  end_unwind_protect
  result = {answer, cputime() - started};
end
