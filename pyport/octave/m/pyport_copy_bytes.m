function pyport_copy_bytes(from, to)
  % Copy a file without the shell, which users' code may not reach.
  [source, target] = deal(builtin('fopen', from, 'r'), builtin('fopen', to, 'w'));
  fwrite(target, fread(source, Inf, '*uint8'));
  fclose(source);
  fclose(target);
end
