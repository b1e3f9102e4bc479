function result = pyport_script(count)
  % Run pyport_driver.m: {the calls to each of `count` watched functions, failure}.
  pyport_calls(0, count);
  failure = {};
  saved = path();
  setenv('PYPORT_SCRIPT', 'yes');
  try
    evalin('base', 'source("pyport_driver.m");');
  catch err
    if ~strcmp(err.identifier, 'pyport:exit')
      failure = pyport_failure(err);
    end
  end
  setenv('PYPORT_SCRIPT', '');
  % The functions are run again from other folders, and must still find what the script added.
  added = cellfun(@make_absolute_filename, strsplit(path(), pathsep()), 'UniformOutput', false);
  addpath(saved, added{:});
  result = {pyport_calls(), failure};
end
