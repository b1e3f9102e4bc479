"""What people call this course's functions and variables."""

from pyport.core.names import Synonyms

SYNONYMS = Synonyms(
    functions=(
        "cost j loss mse error squarederror meansquarederror msecost linearcost costlinear",
        "gradientdescent graddescent graddesc gradientdesc descendgradient descent descend gd "
        "train fit optimize",
        "meannormalize featurenormalize normalize standardize scale scaling featurescale "
        "featurescaling scalefeature zscore normalizefeature standardizefeature zscorenormalize "
        "normalizedata norm featurenorm meannorm",
    ),
    variables=(
        "x xs features feature data inputs design designmatrix xtrain xdata xmat xb xnorm samples "
        "xnormal",
        "y ys target targets labels label prices ytrain ydata ytrue actual outputs",
        "theta thetas w weights weight params parameters beta coef coefs coeffs coefficients th "
        "theta0 inittheta initialtheta thetainit w0 win winit",
        "alpha lr rate learningrate eta step stepsize learnrate",
        "iterations iters iter numiters numiter niters niter numiterations niterations epochs "
        "nepochs numepochs steps nsteps numsteps maxiter maxiters",
        "lambda lam lmbda lamb lamda lmbd lmd lbd reg regparam regularization",
        "mu mean means",
        "sigma std stds",
        "jhistory history costs costhistory losses",
    ),
    filler=frozenset({"multi", "multivariate", "batch"}),
)
