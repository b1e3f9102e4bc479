function trace = pyport_trace(action, bounds)
  % Collect what the probes leave in pyport_seen, once for each pass of the outer loop.
  % bounds is [sites, budget, cost]; runs.py explains the last two.
  global pyport_seen
  persistent turn spent budget cost steps values used
  mlock();
  if action(1) == 'b' % begin
    [turn, used, budget, cost] = deal(0, 0, bounds(2), bounds(3));
    spent = zeros(1, bounds(1));
    [steps, values] = deal(cell(1, 64));
    pyport_seen = cell(size(spent));
    return
  end
  sites = find(~cellfun('isempty', pyport_seen));
  if action(1) == 'p' && turn > 0 % a pass that is not the last
    sites = sites(spent(sites) < budget);
  end
  if ~isempty(sites)
    seen = [pyport_seen{sites}];
    counts = cellfun('prodofsize', seen);
    spent(sites) += max(counts, cost);
    numeric = cellfun('isnumeric', seen) | cellfun('islogical', seen);
    kept = numeric & counts <= budget & cellfun('isreal', seen);
    used += 1;
    if used > numel(steps)
      [steps{2 * used}, values{2 * used}] = deal([]);
    end
    step = [sites; turn + 0 * sites; cellfun('size', seen, 1); counts; kept];
    steps{used} = step(:, numeric);
    values{used} = seen(kept);
  end
  pyport_seen = cell(size(spent));
  turn = (turn + 1) * (action(1) == 'p');
  if action(1) == 't' % take
    numbers = cellfun('vec', [{}, values{:}], 'UniformOutput', false);
    numbers = cellfun('double', numbers, 'UniformOutput', false);
    trace = {[steps{:}], full(vertcat(numbers{:}))};
    [steps, values] = deal({});
  end
end
