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
  addpath(saved);
  result = {pyport_calls(), failure};
end
