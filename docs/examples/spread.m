A = [1 2; 3 5; 4 9];
centre = mean(A);
spread = std(A)
