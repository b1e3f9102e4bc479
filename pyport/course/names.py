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
        "x feature data input design designmatrix xtrain xdata xmat xb xnorm sample xnormal",
        "y target label price ytrain ydata ytrue actual output",
        "theta w weight param parameter beta coef coeff coefficient th theta0 inittheta "
        "initialtheta thetainit w0 win winit",
        "alpha lr rate learningrate eta step stepsize learnrate",
        "iteration iter numiter niter numiteration niteration epoch nepoch numepoch steps nstep "
        "numstep maxiter",
        "lambda lam lmbda lamb lamda lmbd lmd lbd reg regparam regularization",
        "mu mean",
        "sigma std",
        "jhistory history costs costhistory losses",
    ),
    filler=frozenset({"multi", "multivariate", "batch"}),
)
