"""EKS's refusals."""

from sandbox.aws.messages import AwsError, require


def invalid(message: str) -> AwsError:
    return AwsError("InvalidParameterException", message)


def check(condition: object, message: str) -> None:
    if not condition:
        raise invalid(message)


def check_state(condition: object, message: str) -> None:
    require(condition, message, "InvalidRequestException")


def check_free(condition: object, message: str) -> None:
    if not condition:
        raise AwsError("ResourceInUseException", message, 409)


def not_found(message: str) -> AwsError:
    return AwsError("ResourceNotFoundException", message, 404)
