function results = pyport_run(name, count, cases, bounds)
  % Call a function on each case: {outputs, failure, trace}. With no bounds there is no trace.
  names = sprintf(', pyport_%d', 1:count);
  here = pwd();
  results = cell(1, numel(cases));
  for k = 1:numel(cases)
    args = pyport_unpack(cases{k});
    [outputs, failure, trace] = deal({});
    if ~isempty(bounds)
      pyport_trace('begin', bounds);
    end
    try
      outputs = pyport_pack(call(name, names(3:end), args));
    catch err
      failure = pyport_failure(err);
    end
    if ~isempty(bounds)
      trace = pyport_trace('take');
    end
    if ~strcmp(pwd(), here)
      cd(here);
    end
    results{k} = {outputs, failure, trace};
  end
end

function outputs = call(name, names, args)
  % Outputs go to variables, not to a cell, so that one left unset is an error in every Octave.
  eval(['[', names, '] = feval(name, args{:}); outputs = {', names, '};']);
end
