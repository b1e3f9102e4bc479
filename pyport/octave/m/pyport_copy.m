function [status, message, id] = pyport_copy(name, from, to, ~)
  % copyfile and movefile for one file, within private space.
  [status, message, id] = deal(true, '', '');
  if isfolder(to)
    [~, stem, suffix] = fileparts(from);
    to = fullfile(to, [stem, suffix]);
  end
  pyport_copy_bytes(pyport_private(from, 'read'), pyport_private(to, 'write'));
  if strcmp(name, 'movefile')
    unlink(from);
  end
end
