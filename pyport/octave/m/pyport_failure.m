function failure = pyport_failure(err)
  % An error as {message, frames, id}, each frame a {file, line}.
  frames = arrayfun(@(frame) {frame.file, frame.line}, err.stack, 'UniformOutput', false);
  failure = {err.message, frames, err.identifier};
end
