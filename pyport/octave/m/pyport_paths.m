function args = pyport_paths(name, args)
  % The arguments of a built-in file function, with each path led into private space.
  % With no arguments, the last answer again: `load` and `save` need it in their caller's frame.
  persistent last
  if nargin == 0
    args = last;
    return
  end
  if ~isempty(getenv('PYPORT_COPY'))
    args = confine(name, args);
  end
  last = args;
end

function args = confine(name, args)
  is_text = cellfun('ischar', args);
  switch name
    case 'system'
      if isempty(getenv('PYPORT_SCRIPT'))
        error('pyport:stub', 'it runs a shell command, which could change your files; take that out');
      end
      args{1} = 'exit 1';
    case {'cd', 'chdir'}
      args{1} = pyport_private([args, {'~'}]{1}, 'enter');
    case 'fopen'
      if any(find(is_text) == 1) && ~strcmp(args{1}, 'all')
        mode = [args, {'r'}]{2};
        writes = any(mode == 'w' | mode == 'a' | mode == '+');
        args{1} = pyport_private(args{1}, merge(writes, 'write', 'read'));
      end
    case '__mkdir__'
      args = {pyport_private(fullfile(args{:}), 'write')};
    case 'rename'
      args = cellfun(@(path) pyport_private(path, 'write'), args, 'UniformOutput', false);
    otherwise
      is_option = @(word) strncmp(word, '-', 1) || strcmp(name, 'diary') && any(strcmp(word, {'on', 'off'}));
      is_text(find(strcmp(args, '-struct'), 1) + 1) = false; % the struct's name is no path
      for k = find(is_text)
        if ~is_option(args{k})
          reads = any(strcmp(name, {'load', 'dlmread'}));
          args{k} = pyport_private(args{k}, merge(reads, 'read', 'write'));
          break
        end
      end
  end
end
