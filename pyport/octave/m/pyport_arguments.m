function result = pyport_arguments(pyport_text)
  % Evaluate the argument list of a --call: {arguments, failure}.
  pyport_list = @(varargin) varargin;
  rand('state', 0);
  randn('state', 0);
  try
    result = {eval(['pyport_list(', pyport_text, ');']), {}};
  catch err
    result = {{}, pyport_failure(err)};
  end
end
