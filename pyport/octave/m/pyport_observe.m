function result = pyport_observe(name, count, cases, calls, places)
  % Call a function on each case and each argument list as text or, with no name, run the script.
  % Returns {its notes, its first failure}.
  pyport_note(0, places);
  pyport_note();
  failure = {};
  if isempty(name)
    failure = pyport_source();
  end
  for k = 1:numel(cases) + numel(calls)
    pyport_note(0, places);
    clear('-functions'); % for their counters
    try
      if k <= numel(cases)
        args = cases{k};
      else
        args = eval(['listed(', calls{k - numel(cases)}, ')']);
      end
      for at = find(cellfun(@is_function_handle, args))
        args{at} = @(varargin) watched(at, args{at}, varargin{:});
      end
      pyport_call(name, count, args);
    catch err
      failure = pyport_failure(err);
      break;
    end
  end
  result = {pyport_note(), failure};
end

function values = listed(varargin)
  values = varargin;
end

function varargout = watched(at, f, varargin)
  % The first places are those of the arguments, for what they take and give if they are functions.
  [varargout{1:max(nargout, 1)}] = f(varargin{:});
  pyport_note(at, struct('takes', {varargin}, 'gives', {varargout}));
end
