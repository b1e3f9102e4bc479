function path = pyport_private(path, action)
  % Where users' code may 'read', 'write' or 'enter' a path. The private copy of their folder lies
  % at ROOT/a/b/c/d, its parents stand for that folder's parents, and ROOT/else for the rest.
  copy = getenv('PYPORT_COPY');
  root = copy(1:end - numel('/a/b/c/d'));
  home = fileparts(fileparts(root)); % all of this is pyport's
  whole = strrep(make_absolute_filename(tilde_expand(path)), filesep(), '/');
  [ours, theirs] = deal({copy}, {getenv('PYPORT_ORIGIN')});
  while numel(ours) < 4 && sum(theirs{end} == '/') > 1
    [ours{end + 1}, theirs{end + 1}] = deal(fileparts(ours{end}), fileparts(theirs{end}));
  end
  [ours{end + 1}, theirs{end + 1}] = deal([root, '/else'], '');
  if is_in(whole, home)
    [private, real] = deal(whole, moved(whole, ours, theirs));
  else
    [private, real] = deal(moved(whole, theirs, ours), whole);
  end
  is_there = @(file) isfile(file) || strcmp(action, 'read') && isfile([file, '.mat']);
  if strcmp(action, 'read')
    if is_there(private)
      path = private;
    elseif is_there(real)
      path = real;
    end
    return
  end
  if isfolder(merge(strcmp(action, 'enter'), real, fileparts(real)))
    make_folder(merge(strcmp(action, 'enter'), private, fileparts(private)));
  end
  if isfile(real) && ~isfile(private) % it may be added to
    pyport_copy_bytes(real, private);
  end
  path = private;
end

function inside = is_in(path, folder)
  inside = isempty(folder) || strncmp([path, '/'], [folder, '/'], numel(folder) + 1);
end

function path = moved(path, from, to)
  k = find(cellfun(@(folder) is_in(path, folder), from), 1);
  if isempty(k)
    return
  end
  rest = path(numel(from{k}) + 1:end);
  path = [to{k}, merge(strncmp(rest, "/", 1), rest, ["/", strrep(rest, ":", "")])]; % as for C:/data
end

function make_folder(folder)
  if ~isfolder(folder)
    make_folder(fileparts(folder));
    builtin('__mkdir__', folder);
  end
end
