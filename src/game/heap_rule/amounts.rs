//! The amounts that a subtraction game allows.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Amounts {
    /// Sorted, positive and not empty.
    Listed(Vec<u64>),
    Any,
    Squares,
    Primes,
}

impl Amounts {
    /// Appends the amounts up to `most`, in order.
    pub(crate) fn up_to(&self, most: u64, amounts: &mut Vec<u64>) {
        match self {
            Self::Listed(list) => amounts.extend(list.iter().take_while(|&&amount| amount <= most)),
            Self::Any => amounts.extend(1..=most),
            Self::Squares => amounts.extend((1..=most.isqrt()).map(|root| root * root)),
            Self::Primes => {
                let first = amounts.len();
                for number in 2..=most {
                    let mut small =
                        amounts[first..].iter().take_while(|&prime| prime * prime <= number);
                    if small.all(|prime| number % prime != 0) {
                        amounts.push(number);
                    }
                }
            }
        }
    }

    pub(crate) fn has(&self, amount: u64) -> bool {
        amount >= self.least()
            && match self {
                Self::Listed(list) => list.contains(&amount),
                Self::Any => true,
                Self::Squares => amount.isqrt().pow(2) == amount,
                Self::Primes => (2..=amount.isqrt()).all(|factor| !amount.is_multiple_of(factor)),
            }
    }

    pub(crate) fn least(&self) -> u64 {
        match self {
            Self::Listed(list) => list[0],
            Self::Any | Self::Squares => 1,
            Self::Primes => 2,
        }
    }
}
