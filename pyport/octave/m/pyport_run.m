function results = pyport_run(name, count, cases, bounds, preset)
  % Call a function on each case: {outputs, failure, trace}. With no bounds there is no trace.
  % Each case starts with no globals, but for the one called `preset`.
  here = pwd();
  results = cell(1, numel(cases));
  for k = 1:numel(cases)
    outputs = failure = trace = {};
    clear('-global');
    if ~isempty(preset)
      set_global(preset);
    end
    if ~isempty(bounds)
      pyport_trace('begin', bounds);
    end
    try
      outputs = pyport_call(name, count, cases{k});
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

function set_global(pyport_name)
  eval(['global ', pyport_name, '; ', pyport_name, ' = 3;']);
end
