function failure = pyport_failure(err)
  % An error as {message, frames, id}, each frame a {file, line}. Text travels as its bytes.
  frames = arrayfun(@(frame) {double(frame.file), frame.line}, err.stack, 'UniformOutput', false);
  failure = {double(err.message), frames, double(err.identifier)};
end
