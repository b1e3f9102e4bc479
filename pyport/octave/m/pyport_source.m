function failure = pyport_source()
  % Run pyport_driver.m in an empty base workspace, with seeded random numbers and prompts answered.
  for generator = {'rand', 'randn', 'rande', 'randg', 'randp'}
    feval(generator{1}, 'state', 0);
  end
  failure = {};
  setenv('PYPORT_SCRIPT', 'yes');
  try
    evalin('base', 'clear -variables; source("pyport_driver.m");');
  catch err
    if ~strcmp(err.identifier, 'pyport:exit')
      failure = pyport_failure(err);
    end
  end
  setenv('PYPORT_SCRIPT', '');
end
