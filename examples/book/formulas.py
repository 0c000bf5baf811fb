"""Each formula of the module's docstrings, in TeX.

A test reads the typeset formulas back and compares them with the docstrings, so that
neither changes alone. In a narrow column, a formula may break where its TeX has a new line.
"""

TEX = {
    "x_i = ln(1 + c_i)": r"x_i = \ln(1 + c_i)",
    "y_j = Σ_i M_ji · x_i": r"y_j = \sum_i M_{ji} \cdot x_i",
    "WTA(y_j) = 1 if y_j is among the hn highest values of y, else 0": r"""
        \text{WTA}(y_j) = 1
        \text{ if } y_j \text{ is among}
        \text{ the } h n \text{ highest}
        \text{ values of } y \text{,}
        \text{ else } 0""",
    "c(x_i) = Σ_j M_ji": r"c(x_i) = \sum_j M_{ji}",
    "quota = ⌊n·c / (m + 1)⌋": r"\text{quota} = \left\lfloor \frac{n \cdot c}{m + 1} \right\rfloor",
    "P_j = (hashes that hold j) / (hashes)": r"""
        P_j = \frac{\text{hashes that hold } j}{\text{hashes}}""",
    "D_KL(P_j | Q) = P_j ln(P_j / h) + (1 - P_j) ln((1 - P_j) / (1 - h))": r"""
        D_\text{KL}(P_j \mid Q) = P_j \ln\left(\frac{P_j}{h}\right)
        {} + (1 - P_j) \ln\left(\frac{1 - P_j}{1 - h}\right)""",
    "μ(V) + σ(V)": r"\mu(V) + \sigma(V)",
    "C = {y_j | D_KL(P_j | Q) > μ(V) + σ(V)}": r"""
        C = \{y_j \mid D_\text{KL}(P_j \mid Q)
        > \mu(V) + \sigma(V)\}""",
    "freq(x_i) = Σ_{j in C} M_ji": r"\text{freq}(x_i) = \sum_{j \in C} M_{ji}",
    "c_o(x_i) = freq(x_i) / |C|": r"c_o(x_i) = \frac{\text{freq}(x_i)}{|C|}",
    "c_e(x_i) = c(x_i) / n": r"c_e(x_i) = \frac{c(x_i)}{n}",
    "F_over(x_i) = c_o(x_i) / c_e(x_i)": r"""
        F_\text{over}(x_i) = \frac{c_o(x_i)}{c_e(x_i)}
        {} = \frac{\text{freq}(x_i)}{c(x_i)} \cdot \frac{n}{|C|}""",
    "M_ji = 0 if y_j is in C and F_over(x_i) ≥ t": r"""
        M_{ji} = 0
        \text{ if } y_j \text{ is in } C
        \text{ and } F_\text{over}(x_i) \geq t""",
    "cos(a, b) = |a ∩ b| / √(|a| · |b|)": r"\cos(a, b) = \frac{|a \cap b|}{\sqrt{|a| \cdot |b|}}",
    "ρ = cov(rank a, rank b) / (σ(rank a) · σ(rank b))": r"""
        \rho = \frac{\text{cov}(\text{rank } a, \text{rank } b)}"""
    r"{\sigma(\text{rank } a) \cdot \sigma(\text{rank } b)}",
    "x = max(0, ln(count · total / (word_total · context_total)))": r"""
        x = \max\left(0, \ln\left(\frac{\text{count} \cdot \text{total}}"""
    r"{\text{word_total} \cdot \text{context_total}}\right)\right)",
    "x = max(0, ln((count + 0.1) / (expected + 0.1)))²": r"""
        x = \max\left(0, \ln\left(\frac{\text{count} + 0.1}"""
    r"{\text{expected} + 0.1}\right)\right)^2",
}

# What the formulas use besides the symbols in the table of the module's docstring.
MORE_SYMBOLS = {
    "μ, σ": "the mean of a list, and its standard deviation",
    "quota": "how many connections a new PN gets",
    "a, b": "the two things compared: hashes for the cosine, lists of numbers for ρ",
    "cov, rank": "the covariance of two lists; each value's place when its list is sorted",
    "count, expected": "how often the word met the context, and how often chance would have it",
    "word_total, context_total, total": "the sum of the word's counts, the context's, and all",
}
