import { ApiProperty } from '@nestjs/swagger';
import { Exclude, Type } from 'class-transformer';
import { IsInt, IsString, IsUUID, Matches, MaxLength, ValidateNested } from 'class-validator';

export class Item {
  @IsString() @Matches(/^[a-z]+$/) sku!: string;
}

export class Line extends Item {
  @IsInt() count!: number;
}

export class OrderDto {
  @ApiProperty({ description: 'Who orders' }) @IsUUID() customer!: string;
  @IsString() @MaxLength(8) note!: string;
  @ValidateNested({ each: true }) @Type(() => Line) lines!: Line[];
}

export class Customer {
  name = 'Acme';
  @Exclude() creditScore = 731;
}
