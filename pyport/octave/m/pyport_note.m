function taken = pyport_note(k, value, how)
  % Note the class and size of a value at place k, as JSON: at its first few passes in each case,
  % and at passes 8, 16, 32 and so on. k = 0 begins a case. With no arguments, hand over the notes.
  persistent passes = [];
  persistent notes = '';
  mlock(); % to outlive the script's `clear all`
  if nargin == 0
    [taken, notes] = deal(notes, '');
  elseif k == 0
    passes = zeros(1, value);
  elseif ++passes(k) < 5 || ~bitand(passes(k), passes(k) - 1)
    text = '';
    if nargin > 2 && strcmp(how, 'text')
      text = num2str(value);
    elseif nargin > 2
      [value, text] = deal(feval(how, value), file_format(value));
    end
    note = sprintf('[%d,%s,[%s]],', k, described(value, 0), listed('%d,', text));
    if isempty(strfind(notes, note))
      notes = [notes, note];
    end
  end
end

function json = described(value, depth)
  % [class, size, whether it is one whole number, [[name, part], ...]]
  kind = merge(isa(value, 'double') && iscomplex(value), 'complex', class(value));
  whole = isnumeric(value) && isscalar(value) && mod(real(value), 1) == 0;
  parts = {};
  if depth < 4 && iscell(value)
    for item = value(1:min(end, 100))(:)'
      parts{end + 1} = sprintf('["",%s]', described(item{1}, depth + 1));
    end
  elseif depth < 4 && isstruct(value) && ~isempty(value)
    for [item, name] = value(1)
      parts{end + 1} = sprintf('["%s",%s]', regexprep(name, '\W', ''), described(item, depth + 1));
    end
  end
  json = sprintf('["%s",[%s],%d,[%s]]', kind, listed('%d,', size(value)), whole, listed('%s,', parts{:}));
end

function text = listed(template, varargin)
  text = sprintf(template, varargin{:})(1:end - 1);
end

function format = file_format(name)
  text = fileread(merge(exist(name, 'file') == 2, name, [name, '.mat']));
  text(text > 127) = ' ';
  numbers = regexprep(text, '[%#][^\n]*', '');
  if strncmp(text, 'MATLAB', 6)
    format = 'matlab';
  elseif any(numbers == ';') || ~isempty(regexp(text, '^(Octave|# name:)', 'once', 'lineanchors'))
    format = 'other';
  else
    format = [merge(any(text == '%'), '', 'plain '), merge(any(numbers == ','), 'commas', 'spaces')];
  end
end
