function result = pyport_script(bounds, limit, sizes)
  % Run pyport_driver.m: {failure, variables, printed values, trace, calls}.
  % bounds is for pyport_trace and sizes for pyport_calls; `limit` is the most numbers in a value.
  pyport_calls(0, sizes);
  pyport_shown();
  pyport_trace('begin', bounds);
  failure = pyport_source();
  names = evalin('base', 'who');
  names = names(~strncmp(names, 'pyport_', 7) & ~strcmp(names, 'ans'));
  named = cellfun(@(name) {name, evalin('base', name)}, names, 'UniformOutput', false);
  evalin('base', 'clear -variables');
  [named, shown] = deal(within(named, limit), within(pyport_shown(), limit));
  result = {failure, named, shown, pyport_trace('take'), pyport_calls()};
end

function pairs = within(pairs, limit)
  for k = 1:numel(pairs)
    value = pairs{k}(2);
    pairs{k}{2} = value(sizeof(value) <= 8 * limit && numel(value{1}) <= limit);
  end
end
